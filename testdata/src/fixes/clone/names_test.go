package clone

var strings = []string{"on", "off"}
