# One puzzle for each of the filters, and a census of two billion figures.
puzzles:
  chessboard-squares:
    kind: figures
    title: Squares on a chessboard
    board: {grid: square, shape: rectangle, size: [8, 8]}
    find: square

  star-census:
    kind: figures
    title: Every polygon in a star of 48 triangles
    board: {grid: triangle, shape: star, size: 2}
    draw: 200

  heptominoes:
    kind: figures
    title: Seven squares in a 3×3 grid, holes allowed
    board: {grid: square, shape: rectangle, size: [3, 3]}
    n_cells: 7
    holes: true
