"""A TCP and a UDP port on loopback that no browser may reach. Each contact is a line of the log."""

import select
import socket
import sys

tcp = socket.create_server(("127.0.0.1", 0))
udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", 0))
with open(sys.argv[1], "w", buffering=1) as log:
    print(tcp.getsockname()[1], udp.getsockname()[1], flush=True)
    while ready := select.select([tcp, udp], [], [], 600)[0]:
        if tcp in ready:
            tcp.accept()[0].close()
            print("tcp", file=log)
        if udp in ready:
            udp.recv(2048)
            print("udp", file=log)
