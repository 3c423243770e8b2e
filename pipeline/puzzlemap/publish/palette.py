from puzzlemap.palette import *  # noqa: F403
