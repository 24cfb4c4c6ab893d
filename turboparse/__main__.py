from turboparse.cli.main import main

main()
