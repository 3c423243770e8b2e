# A lesson: the smallest puzzle space, then a graded series to solve with paper squares.
puzzles:
  two-by-two:
    kind: quadratis
    title: How many pictures?
    home: |
      aa
      bb
    worksheet: true

  graded:
    kind: quadratis
    title: Three steps from easy to hard
    home: |
      red   red   red
      white white white
      white white white
    scramble: {distance: [1, 2, 4], seed: 1}
    worksheet: true
    template: {edge_mm: 30}
