"""Choose and read the pages of a site that are likeliest to answer a question."""
