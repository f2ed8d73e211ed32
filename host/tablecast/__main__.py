from tablecast.cli import main

main()
