# Two puzzles from school books, each with a worksheet for the photocopier.
page: {grayscale: true}
puzzles:
  triangles-and-squares:
    kind: figures
    title: Triangles and squares
    board:
      lines:
        - [[0, 0], [2, 0], [2, 2], [0, 2], [0, 0], [2, 2]]
        - [[0, 2], [2, 0]]
        - [[1, 0], [1, 2]]
        - [[0, 1], [2, 1]]
    find: [triangle, square]
    worksheet: true

  fan:
    kind: figures
    title: Combien de triangles ?
    board:
      lines:
        - [[0, 0], [6, 0], [3, 5], [0, 0]]
        - [[2, 0], [3, 5], [4, 0]]
        - [[1.2, 2], [4.8, 2]]
    find: triangle
    worksheet:
      question: Combien de triangles y a-t-il dans cette figure ?
      name_line: Nom
      answer_line: Réponse
      key_title: Corrigé
