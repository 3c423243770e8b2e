# A triangular prism to fold from card, and three scrambles of rising difficulty to hand out.
puzzles:
  triangular-prism:
    kind: twisty
    title: The triangular prism
    factors:
      - {polygon: 3}
      - {line: 3}
    scramble: {distance: [1, 2, 3], seed: 1}
    max_states: 0 # leave this out for the table of all 3,110,400 states by distance
    worksheet: true
    template: {edge_mm: 12}
