class FarSolver:
    def __init__(self, model, reach): pass
    def solve(self, position, known, least, stop): return list(known)
