from quorumkit_reference.cli import main

main()
