-- list.lua COUNT FILE... prints our findings as JSON, once COUNT have appeared.
local ours = { heapescape = true, escapecontract = true, yieldloop = true }

local function findings()
  return vim.tbl_filter(function(d) return ours[d.source] end, vim.diagnostic.get())
end

vim.cmd('filetype on')
for i = 2, #arg do
  vim.cmd.edit(arg[i])
end
vim.wait(60000, function() return #findings() >= tonumber(arg[1]) end, 50)
for _, d in ipairs(findings()) do
  io.write(vim.json.encode({
    file = vim.api.nvim_buf_get_name(d.bufnr),
    line = d.lnum + 1,
    column = d.col + 1,
    message = d.message,
    rule = d.code,
    severity = vim.diagnostic.severity[d.severity],
  }), '\n')
end
