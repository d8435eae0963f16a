-- Opens a skill, applies the quick fix on its description, and prints the text under each diagnostic.
local function marked(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics came")
  return vim.tbl_map(function(found)
    return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

vim.cmd("filetype on")
vim.cmd.edit(vim.fn.fnameescape(arg[1]))
local before = marked(2)
vim.api.nvim_win_set_cursor(0, { 3, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
local after = marked(1)
vim.cmd.write()
io.stdout:write(vim.json.encode({ before = before, after = after }))
