"""Apart, since the process that runs it has no Django."""


def spin(*arguments):
    while True:
        pass
