# The twelve pentominoes on two classic boards, and two puzzles with many pieces.
puzzles:
  pentominoes-5x12:
    kind: tiling
    title: Pentominoes in a 5×12 rectangle
    board: {grid: square, shape: rectangle, size: [12, 5]}
    pieces: pentominoes
    draw: 200

  chessboard:
    kind: tiling
    title: Pentominoes on a chessboard with a hole
    credit: First counted by Dana Scott, 1958
    board: {grid: square, shape: rectangle, size: [8, 8]}
    pieces: pentominoes
    blocked: [27, 28, 35, 36]

  # Far too many solutions to count, so ask for a few.
  hexominoes:
    kind: tiling
    title: The 35 hexominoes
    board:
      grid: square
      picture: |
        .........x.........
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
        xxxxxxxxxxxxxxxxxxx
    pieces: hexominoes
    stop_after: 1

  # With unlimited copies the solutions are counted without being listed.
  tetrominoes:
    kind: tiling
    title: Any tetrominoes on a chessboard
    credit: OEIS A230031
    board: {grid: square, shape: rectangle, size: [8, 8]}
    pieces: tetrominoes
    copies: any
    draw: 96
