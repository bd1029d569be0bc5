from guesscost.cli import main

main()
