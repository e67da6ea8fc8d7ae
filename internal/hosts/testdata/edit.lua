-- A session in the shop module. A failed assertion makes Neovim exit with 1.
vim.cmd('filetype on')
vim.cmd.edit('app/app.go')
local app = vim.api.nvim_get_current_buf()

local function matching(source, pattern)
  return vim.tbl_filter(function(d)
    return d.source == source and d.message:find(pattern)
  end, vim.diagnostic.get(app))
end

local function await(what, count, source, pattern)
  local came = vim.wait(60000, function() return #matching(source, pattern) == count end, 20)
  assert(came, what .. ': ' .. vim.inspect(vim.diagnostic.get(app)))
end

await('a finding appears', 1, 'heapescape', '^kept ')
await('and nothing for a variable on the stack', 0, 'heapescape', '^counted ')

vim.cmd.edit('store/store.go')
vim.cmd([[%s/\*p++/Last = p/]])
await('an unsaved edit in a dependency adds a finding', 1, 'heapescape', '^counted ')
vim.cmd.undo()
await('and undoing it removes the finding', 0, 'heapescape', '^counted ')

vim.api.nvim_set_current_buf(app)
await('the busy loops appear', 2, 'yieldloop', '')
local loop = matching('yieldloop', '')[1]
vim.api.nvim_win_set_cursor(0, { loop.lnum + 1, loop.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('Gosched') end })
await('the quick fix mends one', 1, 'yieldloop', '')
vim.cmd.write()
