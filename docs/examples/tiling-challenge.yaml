# Challenge cards: a few pieces are given, and exactly one way remains to place the rest.
puzzles:
  # Change the seed for another card.
  hexiamond-card:
    kind: tiling
    title: A hexiamond challenge
    board:
      grid: triangle
      picture: |
        .....^v^v^v^v^v^v
        ....^v^v^v^v^v^v.
        ...^v^v^v^v^v^v..
        ..^v^v^v^v^v^v...
        .^v^v^v^v^v^v....
        ^v^v^v^v^v^v.....
    pieces: hexiamonds
    design: {seed: 1}
    worksheet: true

  # A card of your own: the result says how many solutions it has.
  own-card:
    kind: tiling
    title: A pentomino challenge
    board: {grid: square, shape: rectangle, size: [10, 6]}
    pieces: pentominoes
    given: |
      FFIIIII...
      .FF.......
      .F........
      ..........
      ..........
      ..........
    worksheet: true
