from ctxline.cli.main import run

run()
