# Boards that are not a torus.
puzzles:
  ring:
    kind: quadratis
    title: A ring whose lines jump the gap
    home: |
      aaaab
      bbbcc
      cc.dd
      ddeee
      effff
    pasting: across
    scramble: {moves: R10 U2 L0 D4 R23}
    draw: 1000

  own-pasting:
    kind: quadratis
    title: Eight squares of genus 3
    home: |
      aabb
      ccdd
    pasting:
      right: (0 1 2 3)(4 5 6 7)
      up: (0 4 2 6)(1 7 3 5)
    scramble: {shuffle: 20, seed: 2}
