-- latency.lua GOPLS FILE DELAY COUNT prints, COUNT times, the milliseconds from
-- an edit of FILE to its finding. The finding is one of vet's, which any gopls
-- has; gopls publishes a package's findings together, ours included.
local program, file, delay, count = arg[1], arg[2], arg[3], tonumber(arg[4])

vim.cmd('filetype on')
vim.cmd.edit(file)
vim.lsp.start({
  cmd = { program },
  root_dir = vim.fn.getcwd(),
  settings = { gopls = { diagnosticsDelay = delay } },
  flags = { debounce_text_changes = 0 },
})

for i = 0, count do
  local name = ('edited%dx%d'):format(i, os.time())
  local start = vim.uv.hrtime()
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { ('func F%s(%s int) *int { %s = %s; return &%s }'):format(name, name, name, name, name) })
  assert(vim.wait(300000, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(d) return d.source == 'assign' and d.message:find(name) end)
  end, 2), 'no finding')
  if i > 0 then -- the first fills the cache
    io.write((vim.uv.hrtime() - start) / 1e6, '\n')
  end
  vim.wait(3000) -- gopls goes on to the importers
end
