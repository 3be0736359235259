// Worksheets, key and solutions. `pdf.py` makes the data. Its strings are only ever shown.
#let data = json(bytes(sys.inputs.data))
#let is-worksheet = data.document == "worksheets"
// The document has a language, and so has each problem and part.
#let words-of(what) = data.words.at(what.language)
#let speaking(what, body) = {
  let (language, ..region) = words-of(what).language.split("-")
  set text(lang: language, region: region.at(0, default: none))
  body
}
#let (language, ..region) = words-of(data).language.split("-")
#let phrase(pattern, value) = pattern.split(regex("\{\w+\}")).map(part => [#part]).join([#value])
// Text comes as a string, or as runs if some of it is lowered or has a bar.
#let prose(words) = if type(words) == str { words } else {
  for (run, is-lowered, is-barred) in words.runs {
    let shown = if is-barred { overline(offset: -0.85em, stroke: 0.05em, evade: false, run) } else { run }
    if is-lowered { h(0pt, weak: true) + box(baseline: 0.25em, text(size: 0.72em, shown)) } else { shown }
  }
}
#let grey = luma(80)
#let rule = 0.5pt + luma(130)

#set document(title: words-of(data).title, date: none)
#set page(paper: data.page_size, margin: (x: 20mm, top: 18mm, bottom: 22mm))
#set text(font: "Libertinus Serif", size: if is-worksheet { 11pt } else { 10pt }, lang: language, region: region.at(0, default: none))
#set par(spacing: 1em)
#show heading: set text(size: if is-worksheet { 12pt } else { 11pt })
#show heading.where(level: 1): set text(size: 17pt)
#show heading.where(level: 3): set text(size: 10pt)

#let signs = ("+": $+$, "−": $-$, "×": $times$, "·": $dot.op$, ":": $:$, "=": $=$, "≈": $approx$, "": none)
#let marks = ("(": $\($, ")": $\)$, "|": $thin #math.class("normal", $|$) thin$)

#let formula(node) = {
  if type(node) == str { return node }
  let (kind, ..parts) = node
  if kind == "mark" { return marks.at(parts.first()).body }
  if kind == "letter" {
    let (letter, index) = parts
    return if index == "" { symbol(letter) } else { math.attach(symbol(letter), b: index) }
  }
  let parts = parts.map(formula)
  if kind == "row" { parts.map(part => [#part]).join() }
  else if kind == "brackets" { $(#parts.first())$.body }
  else if kind == "bar" { math.overline(parts.first()) }
  else if kind == "_" { math.attach(parts.first(), b: parts.last()) }
  else if kind == "/" { math.frac(..parts) }
  else if kind == "^" { math.attach(parts.first(), t: parts.last()) }
  else { [#parts.first()#signs.at(kind).body#parts.last()] }
}

// A line breaks between terms. One term that is wider than the page is shrunk to fit.
#let maths(content, widest: 160mm) = {
  if type(content) != array { return prose(content) }
  set text(top-edge: "bounds", bottom-edge: "bounds")
  content.map(((sign, node)) => {
    let lead = if sign != "" { [#signs.at(sign).body#h(0.25em)] }
    let term = box(math.equation(math.display([#lead#formula(node)])))
    if repr(node).len() < 200 { term } else {
      context {
        let width = measure(term).width
        if width > widest { text(size: widest / width * 1em, term) } else { term }
      }
    }
  }).join(h(0.28em, weak: true))
}

#let figures(rows) = if rows != () {
  align(center, block(breakable: rows.len() > 12, table(
    columns: rows.first().len(),
    align: (x, y) => (if x == 0 { left } else { right }) + bottom,
    stroke: (x, y) => if y == 0 { (bottom: rule) },
    inset: (x: 8pt, y: 3.5pt),
    table.header(..rows.first().map(prose).map(strong)),
    ..rows.slice(1).flatten().map(prose),
  )))
}

#let code(version) = text(font: "DejaVu Sans Mono", weight: "bold", tracking: 0.08em, version.code)
#let owner(version) = (version.name, version.student_id, version.remark).filter(part => part != "")

#let space-for(figure) = if figure == none { rect(width: 19mm, height: 8mm, stroke: 0.6pt, radius: 1mm) } else { figure }

// Branches fork from the middle of their stem, and each carries its figure.
#let leaves(branch) = if branch.branches == () { 1 } else { branch.branches.map(leaves).sum() }
#let stages(branches) = if branches == () { 0 } else { 1 + calc.max(..branches.map(branch => stages(branch.branches))) }
#let fork(branches, row, stage) = {
  let (height, top, reach) = (row * branches.map(leaves).sum(), 0mm, 7mm)
  block(width: stage * stages(branches), height: height, spacing: 0mm, for branch in branches {
    let own = row * leaves(branch)
    place(line(start: (0mm, height / 2), end: (reach, top + own / 2), stroke: 0.6pt))
    let stem = line(length: 100%, stroke: 0.6pt)
    let label = text(size: 0.9em, hyphenate: true, par(leading: 0.3em, prose(branch.label)))
    place(dx: reach, dy: top, block(width: stage - reach, context {
      let figure = text(size: 0.9em, space-for(branch.figure))
      let spare = stage - reach - calc.max(measure(figure).width, 19mm) - 8mm
      grid(
        columns: (2mm, auto, 1mm, calc.min(measure(label).width + 0.1mm, spare), 1fr), column-gutter: 0.8mm,
        rows: own, align: horizon,
        stem, figure, [], label, if branch.branches != () { stem },
      )
    }))
    if branch.branches != () { place(dx: stage, dy: top, fork(branch.branches, row, stage)) }
    top += own
  })
}

#let boxes(blanks) = if blanks.layout == "tree" {
  let count = blanks.branches.map(leaves).sum()
  let row = calc.min(if is-worksheet { 11mm } else { 8mm }, 225mm / count)
  block(breakable: false, fork(blanks.branches, row, calc.min(62mm, 160mm / stages(blanks.branches))))
} else {
  block(breakable: false, table(
    columns: blanks.columns.len() + 1, stroke: rule, inset: (x: 6pt, y: 4pt),
    align: (x, y) => (if x == 0 { left } else { center }) + horizon,
    table.header([], ..blanks.columns.map(prose).map(strong)),
    ..blanks.rows.map(((heading, cells)) => (strong(prose(heading)), ..cells.map(cell => if cell == none { box(width: 16mm, height: 7mm) } else { cell }))).flatten(),
  ))
}

#let worth(what) = text(fill: grey, size: 0.9em, what.worth)

#let story(number, problem) = {
  block(sticky: true, grid(
    columns: (1fr, auto), align: bottom,
    heading(level: 2, outlined: false)[#number. #problem.title],
    worth(problem),
  ))
  for paragraph in problem.paragraphs { par(prose(paragraph)) }
  figures(problem.table)
}

#let asked(question) = {
  let exhibit = if question.exhibit != () {
    enum(indent: 1em, spacing: 0.9em, ..question.exhibit.map(((words, working)) => [#prose(words) #maths(working)]))
  }
  if question.part == "" {
    exhibit
    par(strong(prose(question.question)))
  } else {
    block(sticky: true, grid(
      columns: (auto, 1fr, auto), column-gutter: 0.6em,
      strong[(#question.part)], strong(prose(question.question)), worth(question),
    ))
    exhibit
  }
  if question.kind == "choice" {
    enum(numbering: "(A)", indent: 1em, spacing: 0.75em, ..question.choices.map(choice => [#maths(choice)]))
  }
}

// A story is kept on one page with its first part, unless they may be too long for one.
#let is-long(problem, question) = {
  let lines = problem.paragraphs.len() + problem.table.len() + question.choices.len()
  let words = (problem.paragraphs, problem.table, question.question, question.exhibit, question.choices)
  lines + json.encode(words, pretty: false).len() / 90 > (if question.blanks == none { 30 } else { 12 })
}

#let room(number, question) = if question.kind == "explanation" {
  for _ in range(5) { block(width: 100%, height: 8mm, spacing: 0mm, stroke: (bottom: rule)) }
} else if question.kind == "yes-no" {
  v(22mm)
  grid(
    columns: (1fr, auto), column-gutter: 6mm, align: horizon,
    text(fill: grey, size: 0.85em, words-of(question).ring_one),
    question.choices.map(strong).join(h(8mm)),
  )
} else if question.blanks != none {
  boxes(question.blanks)
} else {
  let is-choice = question.kind == "choice"
  v(if is-choice { 2mm } else if question.part == "" { 30mm } else { 18mm })
  grid(
    columns: (1fr, auto, 45mm), column-gutter: 3mm, align: horizon,
    text(fill: grey, size: 0.85em, if is-choice { words-of(question).one_letter } else {
      question.instruction
      if data.final_number [ #words-of(question).final_number]
      if data.requires_working [ #words-of(question).requires_working]
    }),
    strong(phrase(words-of(question).answer_box, [#number#question.part])),
    rect(width: 100%, height: 12mm, stroke: 0.8pt, radius: 1mm),
  )
}

#let to-answer(number, problem) = for (n, question) in problem.parts.enumerate() {
  let is-last = n + 1 == problem.parts.len()
  block(width: 100%, breakable: is-long(problem, question) and n == 0, below: if is-last { 9mm } else { 6mm }, {
    if n == 0 { story(number, problem) }
    asked(question)
    room(number, question)
  })
}

#let key(question) = {
  if question.letter != "" [*(#question.letter)* ]
  maths(question.key)
  if question.kind == "yes-no" and data.document == "key" [ #text(fill: grey, words-of(question).deciding)]
  if question.filled != none { boxes(question.filled) }
}

#let solved(number, problem) = {
  story(number, problem)
  for question in problem.parts {
    asked(question)
    let lead = if question.kind == "explanation" { words-of(question).guide } else { words-of(question).key }
    block(breakable: false, fill: luma(240), inset: 7pt, radius: 1mm, width: 100%)[#strong(lead) #key(question)]
    for section in question.sections {
      heading(level: 3, outlined: false, prose(section.title))
      if section.text != "" { par(prose(section.text)) }
      for (words, working) in section.lines {
        let lead = if words != "" [#prose(words) #h(0.3em)]
        par(hanging-indent: 1.5em)[#lead#maths(working)]
      }
      figures(section.table)
    }
    v(5mm)
  }
}

// Short keys go two to a line. What staff mark by hand takes a line, and says what it is worth.
#let keys(version) = {
  let (cells, is-halfway) = ((), false)
  for (n, problem) in version.problems.enumerate(start: 1) {
    for question in problem.parts {
      let label = text(fill: grey)[#n#question.part.]
      if question.kind in ("number", "choice") {
        cells += (label, speaking(question, [#key(question)]))
        is-halfway = not is-halfway
      } else {
        if is-halfway { cells += ([], []) }
        cells += (grid.cell(align: top, label), grid.cell(colspan: 3, breakable: false)[#worth(question) #h(0.5em) #speaking(question, key(question))])
        is-halfway = false
      }
    }
  }
  let is-short = cells.len() <= 40 and version.problems.all(problem => problem.parts.all(part => part.filled == none))
  block(breakable: not is-short, grid(
    columns: (auto, 1fr, auto, 1fr), column-gutter: 0.7em, row-gutter: 0.8em, align: horizon, ..cells,
  ))
}

#let masthead(beside) = grid(
  columns: (1fr, auto), column-gutter: 8mm,
  {
    if data.course != "" { block(below: 0.7em, text(fill: grey, data.course)) }
    heading(outlined: false, words-of(data).title)
  },
  beside,
)

#let blank(width) = box(width: width, stroke: (bottom: rule), height: 1em)

#if data.document == "key" {
  masthead(none)
  v(3mm)
  for version in data.versions {
    block(sticky: true, above: 1.4em, width: 100%, stroke: (top: rule), inset: (top: 6pt))[
      #code(version) #h(1em) #owner(version).map(box).join[ · ]
    ]
    keys(version)
  }
} else {
  for version in data.versions {
    // Every page names its version, in case the pages come apart.
    set page(footer: text(size: 9pt, fill: grey)[
      #phrase(words-of(data).version_code, code(version)) #h(1em) #box(version.name) #h(1fr) #phrase(words-of(data).page, context counter(page).display())
    ])
    counter(page).update(1)
    masthead(rect(stroke: 0.8pt, radius: 1mm, inset: 7pt, align(center)[
      #text(size: 8pt)[#words-of(data).version] \ #text(size: 14pt, code(version))
    ]))
    block(above: 5mm, below: 7mm, width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 3mm), {
      if is-worksheet and version.name == "" [#words-of(data).name #blank(1fr) #h(1em) #words-of(data).student_id #blank(35mm)]
      else { text(size: 12pt, owner(version).map(box).join[ · ]) }
    })
    for (number, problem) in version.problems.enumerate(start: 1) {
      speaking(problem, if is-worksheet { to-answer(number, problem) } else { solved(number, problem) })
    }
    if data.two_sided { pagebreak(to: "odd", weak: true) }
  }
}
