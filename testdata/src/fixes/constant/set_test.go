package constant

func init() { inTest = 1 }
