#set page(width: auto, height: auto, margin: 2pt, fill: white)
#image(bytes(json(bytes(sys.inputs.given))), format: "svg", width: 16cm)
