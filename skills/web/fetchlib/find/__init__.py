"""--find: the passages of some documents that answer a question.

regions     each document is cut wherever a section starts or ends
matches     one quick pass counts the terms of the `question` in every region
units       the likeliest regions are split into units, from their `blocks` and with `cuts`;
            each unit notes what must be printed with it, such as its table's header
signals     each likely unit is measured in some thirty ways
ranking     `weights` turn the measures into chances; a section that is `named` comes first
picking     units are taken until the budget is spent, and `printing` writes them
absence     says what the documents lack, and whether they are likely to answer at all

`passages.Finder` runs these steps. `relevance` scores texts that are too short to have passages.
"""
