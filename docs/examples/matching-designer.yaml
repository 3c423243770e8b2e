# New puzzles, each proved to have one solution. Change a seed for another.
puzzles:
  new-tray:
    kind: matching
    title: Twenty-four triangles
    board: {grid: triangle, shape: hexagon, size: 2}
    design: {colors: 6, seed: 1}
    worksheet: true
    template: {edge_mm: 40}

  new-nuts:
    kind: matching
    title: Seven hexagons
    board: {grid: hex, shape: hexagon, size: 2}
    design: {colors: 6, seed: 1, free_border: true}
