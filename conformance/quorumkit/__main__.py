from quorumkit.cli import main

main(prog_name="quorumkit")
