-- latency.lua DELAY COUNT GOPLS FILE [GOPLS FILE...] edits each FILE, in a module
-- of its own, COUNT times. The servers take turns, so that other load hits them
-- alike. Each line printed has their milliseconds from edit to finding.
--
-- The finding is one of vet's, which any gopls has; gopls publishes all of a
-- package's findings together.
local delay, count = arg[1], tonumber(arg[2])

vim.cmd('filetype on')
local buffers = {}
for i = 3, #arg, 2 do
  vim.cmd.edit(arg[i + 1])
  table.insert(buffers, vim.api.nvim_get_current_buf())
  vim.lsp.start({
    name = 'gopls' .. i,
    cmd = { arg[i] },
    root_dir = vim.fs.dirname(arg[i + 1]),
    settings = { gopls = { diagnosticsDelay = delay } },
    flags = { debounce_text_changes = 0 },
  })
end

local function edit(buffer, name)
  local start = vim.uv.hrtime()
  vim.api.nvim_buf_set_lines(buffer, -1, -1, true, { (('func F@(@ int) *int { @ = @; return &@ }'):gsub('@', name)) })
  assert(vim.wait(300000, function()
    return vim.iter(vim.diagnostic.get(buffer)):any(function(d) return d.source == 'assign' and d.message:find(name) end)
  end, 5), 'no finding')
  local elapsed = (vim.uv.hrtime() - start) / 1e6
  vim.wait(2000) -- for what gopls does afterwards
  return elapsed
end

for i = 0, count do
  local times = vim.tbl_map(function(buffer) return edit(buffer, ('edited%dx%d'):format(i, os.time())) end, buffers)
  if i > 0 then -- the first fills the caches
    io.write(table.concat(times, ' '), '\n')
  end
end
