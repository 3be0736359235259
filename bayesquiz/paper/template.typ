// Worksheets, key and solutions. `pdf.py` makes the data. Its strings are only ever shown.
#let data = json(bytes(sys.inputs.data))
#let is-worksheet = data.document == "worksheets"
#let (language, ..region) = data.words.language.split("-")
// One of `data.words`, with its placeholder filled in.
#let phrase(name, value) = data.words.at(name).split(regex("\{\w+\}")).map(part => [#part]).join([#value])
#let grey = luma(80)
#let rule = 0.5pt + luma(130)

#set document(title: data.words.title, date: none)
#set page(paper: data.page_size, margin: (x: 20mm, top: 18mm, bottom: 22mm))
#set text(font: "Libertinus Serif", size: if is-worksheet { 11pt } else { 10pt }, lang: language, region: region.at(0, default: none))
#set par(spacing: 1em)
#show heading: set text(size: if is-worksheet { 12pt } else { 11pt })
#show heading.where(level: 1): set text(size: 17pt)
#show heading.where(level: 3): set text(size: 10pt)

#let signs = ("+": $+$, "−": $-$, "×": $times$, ":": $:$, "=": $=$, "≈": $approx$, "": none)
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
  else if kind == "/" { math.frac(..parts) }
  else if kind == "^" { math.attach(parts.first(), t: parts.last()) }
  else { [#parts.first()#signs.at(kind).body#parts.last()] }
}

// A line breaks between terms. One term that is wider than the page is shrunk to fit.
#let maths(content, widest: 160mm) = {
  if type(content) == str { return content }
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
    table.header(..rows.first().map(strong)),
    ..rows.slice(1).flatten(),
  )))
}

#let code(version) = text(font: "DejaVu Sans Mono", weight: "bold", tracking: 0.08em, version.code)
#let owner(version) = (version.name, version.student_id, version.remark).filter(part => part != "")

#let statement(number, question) = {
  block(sticky: true, grid(
    columns: (1fr, auto), align: bottom,
    heading(level: 2, outlined: false)[#number. #question.title],
    text(fill: grey, size: 0.9em, question.worth),
  ))
  for paragraph in question.paragraphs { par(paragraph) }
  figures(question.table)
  if question.exhibit != () {
    enum(indent: 1em, spacing: 0.9em, ..question.exhibit.map(((words, working)) => [#words #maths(working)]))
  }
  par(strong(question.question))
  if question.choices != () {
    enum(numbering: "(A)", indent: 1em, spacing: 0.75em, ..question.choices.map(choice => [#maths(choice)]))
  }
}

// A problem is kept on one page, unless it may be too long for one.
#let is-long(question) = {
  let lines = question.paragraphs.len() + question.table.len() + question.choices.len()
  lines + json.encode(question, pretty: false).len() / 90 > 32
}

#let to-answer(number, question) = block(breakable: is-long(question), below: 9mm, {
  statement(number, question)
  let is-choice = question.choices != ()
  v(if is-choice { 2mm } else { 30mm })
  grid(
    columns: (1fr, auto, 45mm), column-gutter: 3mm, align: horizon,
    text(fill: grey, size: 0.85em, if is-choice { data.words.one_letter } else {
      question.instruction
      if data.final_number [ #data.words.final_number]
    }),
    strong(phrase("answer_box", number)),
    rect(width: 100%, height: 12mm, stroke: 0.8pt, radius: 1mm),
  )
})

#let key(question) = {
  if question.letter != "" [*(#question.letter)* ]
  maths(question.key)
}

#let solved(number, question) = {
  statement(number, question)
  block(breakable: false, fill: luma(240), inset: 7pt, radius: 1mm, width: 100%)[#strong(data.words.key) #key(question)]
  for section in question.sections {
    heading(level: 3, outlined: false, section.title)
    if section.text != "" { par(section.text) }
    for (words, working) in section.lines {
      let lead = if words.ends-with("?") [#words ] else if words != "" [#words: #h(0.3em)]
      par(hanging-indent: 1.5em)[#lead#maths(working)]
    }
    figures(section.table)
  }
  v(5mm)
}

#let masthead(beside) = grid(
  columns: (1fr, auto), column-gutter: 8mm,
  {
    if data.course != "" { block(below: 0.7em, text(fill: grey, data.course)) }
    heading(outlined: false, data.words.title)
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
    block(breakable: version.questions.len() > 20, grid(
      columns: (auto, 1fr, auto, 1fr), column-gutter: 0.7em, row-gutter: 0.8em, align: horizon,
      ..version.questions.enumerate(start: 1).map(((n, question)) => (text(fill: grey)[#n.], key(question))).flatten(),
    ))
  }
} else {
  for version in data.versions {
    // Every page names its version, in case the pages come apart.
    set page(footer: text(size: 9pt, fill: grey)[
      #phrase("version_code", code(version)) #h(1em) #box(version.name) #h(1fr) #phrase("page", context counter(page).display())
    ])
    counter(page).update(1)
    masthead(rect(stroke: 0.8pt, radius: 1mm, inset: 7pt, align(center)[
      #text(size: 8pt)[#data.words.version] \ #text(size: 14pt, code(version))
    ]))
    block(above: 5mm, below: 7mm, width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 3mm), {
      if is-worksheet and version.name == "" [#data.words.name #blank(1fr) #h(1em) #data.words.student_id #blank(35mm)]
      else { text(size: 12pt, owner(version).map(box).join[ · ]) }
    })
    for (number, question) in version.questions.enumerate(start: 1) {
      if is-worksheet { to-answer(number, question) } else { solved(number, question) }
    }
    if data.two_sided { pagebreak(to: "odd", weak: true) }
  }
}
