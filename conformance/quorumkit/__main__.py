from quorumkit._kit.cli import main

main(prog_name="quorumkit")
