from trapper.cli import main

main()
