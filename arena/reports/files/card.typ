#let it = json(bytes(sys.inputs.given))
#set page(width: 1200pt, height: 630pt, margin: 0pt, fill: rgb("#faf8f4"))
#set text(font: "Libertinus Serif", size: 30pt, fill: rgb("#1d2129"))
#set par(leading: 0.4em, spacing: 0.8em)

#place(rect(width: 100%, height: 12pt, fill: rgb("#7a3a8f")))
#block(width: 100%, height: 630pt, inset: (x: 72pt, y: 60pt), clip: true, breakable: false)[
  #text(26pt, fill: rgb("#565d69"))[*Crux* · #it.above]
  #if it.warning != "" [#h(1fr) #text(26pt, fill: rgb("#ab2330"), strong(it.warning))]
  #v(1fr)
  #text(if it.title.len() > 110 { 42pt } else { 58pt }, weight: "bold", it.title)

  #text(if it.decision.len() > 70 { 28pt } else { 38pt }, fill: rgb("#24459c"), it.decision)
  #v(1fr)
  #if it.crux != "" {
    text(28pt)[#text(fill: rgb("#7a3a8f"), strong[The crux.]) #it.crux]
  }
]
