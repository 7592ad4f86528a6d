#let it = json(bytes(sys.inputs.given))
#let (muted, accent, alarm) = (rgb("#565d69"), rgb("#24459c"), rgb("#ab2330"))
#let styles = (strong: strong, em: emph, s: strike, sup: super, sub: sub)

#let run(one) = {
  let shown = if "code" in one.styles {
    text(font: "DejaVu Sans Mono", size: 0.8em, one.text)
  } else { text(one.text) }
  for name in one.styles.filter(name => name in styles) { shown = styles.at(name)(shown) }
  if one.cites > 0 {
    link(label("reference-" + str(one.cites)), shown)
  } else if one.link != "" { link(one.link, shown) } else { shown }
}
#let line-of(runs) = runs.map(run).join()
#let words-of(runs) = runs.map(one => one.text).join(default: "")

#set document(title: it.title, author: it.byline)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.58em, spacing: 0.9em)
#set page(
  paper: "a4",
  margin: (x: 25mm, top: 24mm, bottom: 26mm),
  footer: context text(8pt, fill: muted)[#it.address #h(1fr) #counter(page).display("1 of 1", both: true)],
)
#show link: set text(fill: accent)
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 2): set text(10.5pt, style: "italic")
#show heading: set block(above: 1.5em, below: 0.8em)
#show title: set text(20pt)
#show title: set par(justify: false, leading: 0.45em)
#show table: set par(justify: false)

#let paragraph(one) = {
  let body = line-of(one.runs)
  if one.marker != "" {
    let width = if one.style == "point" { 3em } else { calc.max(1.3, 0.6 * one.marker.len()) * 1em }
    let marker = text(fill: if one.style == "point" { muted } else { black }, one.marker)
    body = grid(columns: (if one.reference > 0 { 2em } else { width }, 1fr), marker, body)
  }
  body = pad(left: 1.4em * one.depth, body)
  if one.style == "note" { body = text(9pt, { set par(justify: false); body }) }
  let shown = if one.style == "quote" {
    block(width: 100%, stroke: (left: 1.5pt + luma(205)), inset: (left: 10pt, y: 2pt), spacing: 0.6em, body)
  } else { block(sticky: one.style == "label", body) }
  if one.reference > 0 [#shown #label("reference-" + str(one.reference))] else { shown }
}

#let caption(one) = if one.caption.len() > 0 { text(9pt, line-of(one.caption)) }

#let table-of(one) = {
  let longest(n) = calc.max(0, ..one.rows.map(row => words-of(row.at(n)).len()))
  let lengths = range(one.header.len()).map(longest)
  let widths = lengths.map(n => if n > 40 { calc.sqrt(n) * 1fr } else { auto })
  if calc.max(..lengths) <= 40 { widths = lengths.map(n => calc.max(n, 9) * 1fr) }
  block(sticky: true, above: 1.3em, below: 0.6em, caption(one))
  text(9pt, table(
    columns: widths,
    stroke: (_, y) => (top: if y == 0 { 0.8pt } else if y == 1 { 0.5pt } else { 0.3pt + luma(215) }),
    inset: (x: 4pt, y: 4.5pt),
    table.header(..one.header.map(cell => strong[#line-of(cell)])),
    ..one.rows.map(row => row.map(cell => [#line-of(cell)])).flatten(),
    table.hline(stroke: 0.8pt),
  ))
}

#text(9.5pt, fill: muted, it.above)
#title()
#if it.byline != "" { par(justify: false, it.byline) }
#if it.notices.len() > 0 {
  block(width: 100%, stroke: 0.8pt + alarm, inset: 9pt, radius: 3pt, it.notices.map(line-of).join(parbreak()))
}

#for one in it.blocks {
  if one.kind == "heading" {
    heading(level: one.level, line-of(one.runs))
  } else if one.kind == "paragraph" {
    paragraph(one)
  } else if one.kind == "table" {
    table-of(one)
  } else {
    block(breakable: false, spacing: 1.3em, {
      image(bytes(one.svg), format: "svg", width: 100%, alt: one.alt)
      caption(one)
    })
  }
}
