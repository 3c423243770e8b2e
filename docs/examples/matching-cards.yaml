# Nine square cards. Each side shows half an animal, and a head must meet its own tail.
puzzles:
  animal-cards:
    kind: matching
    title: Nine animal cards
    board: {grid: square, shape: rectangle, size: [3, 3]}
    pieces:
      - [fox head, owl tail, owl head, cat tail]
      - [owl tail, pig tail, fox head, pig head]
      - [cat tail, cat head, fox tail, cat head]
      - [fox head, fox head, fox head, cat tail]
      - [fox tail, owl head, owl tail, cat head]
      - [fox tail, owl head, fox tail, cat tail]
      - [cat tail, fox head, fox tail, cat head]
      - [pig head, fox tail, cat head, pig head]
      - [pig head, cat head, cat tail, pig head]
    pairs:
      - [fox head, fox tail]
      - [owl head, owl tail]
      - [cat head, cat tail]
      - [pig head, pig tail]
    worksheet: true
