puzzles:
  # Four dimensions: the product of two polygons.
  duoprism:
    kind: twisty
    factors: [{polygon: 3}, {polygon: 4}]
    draw: 6

  # A floppy pentagon, with its one-layer line spelled out.
  floppy-pentagon:
    kind: twisty
    title: A floppy pentagon
    factors:
      - {polygon: 5}
      - axes: {height: [slab]}
        pieces: {whole: [slab]}
        stickers: {whole: [black, white]}
        mirrors: [(black white)]
        subgroups: {height: []}
