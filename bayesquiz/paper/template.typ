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
#let bold(words) = text(weight: "bold", words)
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

// A term that is wider than the page is shrunk to fit.
#let term(sign, node, widest: 160mm) = {
  let lead = if sign != "" { [#signs.at(sign).body#h(0.25em)] }
  let term = box(math.equation(math.display([#lead#formula(node)])))
  if json.encode(node, pretty: false).len() < 100 { term } else {
    context {
      let width = measure(term).width
      if width > widest { text(size: widest / width * 1em, term) } else { term }
    }
  }
}

// A line breaks between terms.
#let maths(content) = {
  if type(content) != array { return prose(content) }
  set text(top-edge: "bounds", bottom-edge: "bounds")
  // Figures on one line come as text, which is set much faster than an equation.
  set text(font: "New Computer Modern Math", weight: 450)
  for (n, each) in content.enumerate() {
    if n > 0 [ ]
    if type(each) == str { each } else { term(..each) }
  }
}

#let figures(rows) = if rows != () {
  align(center, block(breakable: rows.len() > 12, table(
    columns: rows.first().len(),
    align: (x, y) => (if x == 0 { left } else { right }) + bottom,
    stroke: (x, y) => if y == 0 { (bottom: rule) },
    inset: (x: 8pt, y: 3.5pt),
    table.header(..rows.first().map(prose).map(bold)),
    ..rows.slice(1).flatten().map(prose),
  )))
}

// Pictures come laid out, 360 units wide. Words are placed by their baseline, as in SVG.
#let unit = 0.62pt
#let at(x, y, body) = place(dx: x * unit, dy: y * unit, body)
#let lettering(x, y, body, side: center) = place(bottom + side, dx: (if side == center { x - 180 } else { x }) * unit, dy: y * unit, body)
#let canvas(height, shapes, words) = block(width: 360 * unit, height: height * unit, breakable: false, {
  set text(size: 13 * unit)
  shapes
  place(block(width: 100%, height: 0pt, words))
})

#let tree-frame(curves, boxes) = {
  place(curve(stroke: rule, ..for points in curves {
    let (start, ..rest) = points.map(point => point.map(n => n * unit))
    (curve.move(start), curve.cubic(..rest))
  }))
  for (x, y, width, is-kept) in boxes {
    let style = if is-kept { (stroke: 1.3pt, fill: luma(240)) } else { (stroke: rule) }
    at(x, y, rect(width: width * unit, height: 42 * unit, radius: 8 * unit, ..style))
  }
}

#let fitted(room, words) = context {
  let width = measure(words).width
  if width > room * unit { scale(x: room * unit / width * 100%, reflow: true, box(width: width, words)) } else { words }
}

#let tree(picture) = canvas(picture.height, tree-frame(picture.curves, picture.boxes), {
  for ((x, y, width, _), (label, room, amount, size, note)) in picture.boxes.zip(picture.words) {
    lettering(x + width / 2, y + 16, if room == none { prose(label) } else { fitted(room, prose(label)) })
    lettering(x + width / 2, y + 34, text(size: size * unit, weight: "bold", amount))
    if note != "" { lettering(x + width + 6, y + 26, note, side: left) }
  }
})

#let stripes(ground) = tiling(size: (5pt, 5pt), {
  place(rect(width: 100%, height: 100%, fill: ground))
  for shift in (-5pt, 0pt, 5pt) { place(line(start: (shift - 1pt, 6pt), end: (shift + 6pt, -1pt), stroke: rule)) }
})

#let venn(picture) = {
  let disc(circle, ..style) = at(circle.x - circle.radius, circle.y - circle.radius, block(
    width: 2 * circle.radius * unit, height: 2 * circle.radius * unit, radius: 50%, ..style,
  ))
  let whole(..style) = place(rect(width: 360 * unit, height: picture.height * unit, ..style))
  canvas(picture.height, {
    // Each region paints all that its circles share, and those in more circles then paint over it.
    for region in picture.regions.rev() {
      let ground = if region.is_shaded { luma(220) } else { white }
      let paint = whole(fill: if region.is_asked { stripes(ground) } else { ground })
      for (circle, is-inside) in picture.circles.zip(region.inside) {
        if is-inside { paint = disc(circle, clip: true, at(circle.radius - circle.x, circle.radius - circle.y, paint)) }
      }
      paint
    }
    whole(stroke: 0.7pt)
    for circle in picture.circles { disc(circle, stroke: 0.7pt) }
  }, {
    let backed(words) = box(fill: white, outset: 1.5pt, radius: 1.5pt, words)
    for circle in picture.circles { lettering(circle.label_x, circle.label_y, backed(fitted(165, prose(circle.label)))) }
    for region in picture.regions { lettering(region.x, region.y, backed(text(weight: "bold", region.amount))) }
  })
}

#let outcomes(picture) = {
  let dot(cell) = if cell == none [×] else if not cell.first() [] else {
    table.cell(fill: luma(240), circle(radius: 2.5pt, stroke: 0.6pt, fill: if cell.last() { black }))
  }
  table(
    columns: picture.columns.len() + 1, align: center + horizon, inset: 4pt,
    stroke: (x, y) => if x > 0 and y > 0 { rule },
    [], ..picture.columns, ..for (name, cells) in picture.rows { (name, ..cells.map(dot)) },
  )
}

#let pictures(all) = if all != () {
  let drawn = (grid: outcomes, tree: tree, venn: venn)
  block(above: 1.2em, breakable: false, grid(columns: all.map(_ => 1fr), column-gutter: 6mm, ..all.map(picture => {
    drawn.at(picture.kind)(picture)
    set text(size: 0.85em, fill: grey)
    block(above: 0.9em, picture.captions.map(prose).join(linebreak()))
  })))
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
    table.header([], ..blanks.columns.map(prose).map(bold)),
    ..blanks.rows.map(((heading, cells)) => (bold(prose(heading)), ..cells.map(cell => if cell == none { box(width: 16mm, height: 7mm) } else { cell }))).flatten(),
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
    par(bold(prose(question.question)))
  } else {
    block(sticky: true, grid(
      columns: (auto, 1fr, auto), column-gutter: 0.6em,
      bold[(#question.part)], bold(prose(question.question)), worth(question),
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
    question.choices.map(bold).join(h(8mm)),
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
    bold(phrase(words-of(question).answer_box, [#number#question.part])),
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
    block(breakable: false, fill: luma(240), inset: 7pt, radius: 1mm, width: 100%)[#bold(lead) #key(question)]
    for section in question.sections {
      heading(level: 3, outlined: false, prose(section.title))
      if section.text != "" { par(prose(section.text)) }
      for (words, working) in section.lines {
        let lead = if words != "" [#prose(words) #h(0.3em)]
        par(hanging-indent: 1.5em)[#lead#maths(working)]
      }
      if section.tree != none {
        grid(columns: if section.is_wide { 1fr } else { (360 * unit, 1fr) }, gutter: 4mm, align: horizon, tree(section.tree), figures(section.table))
      }
    }
    pictures(question.pictures)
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
