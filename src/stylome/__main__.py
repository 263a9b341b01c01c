from stylome.cli.main import main

main()
