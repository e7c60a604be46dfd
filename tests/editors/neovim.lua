-- Opens a file with the documented set-up, and prints what Neovim then knows of it as JSON.
local setup, file, patience = arg[1], arg[2], tonumber(arg[3]) * 1000
dofile(setup)
vim.cmd.edit(file)

local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end
local function hints()
  return vim.lsp.inlay_hint.get({ bufnr = 0 })
end
assert(vim.wait(patience, function() return #warnings() > 0 end), "no warning came")
assert(vim.wait(patience, function() return #hints() > 0 end), "no inlay hint came")

local warning = warnings()[1]
local client = vim.lsp.get_clients({ name = "ctxline" })[1]
vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync("textDocument/hover", position, patience, 0)

io.stdout:write(vim.json.encode({
  code = warning.code,
  covered = vim.api.nvim_buf_get_text(0, warning.lnum, warning.col, warning.end_lnum, warning.end_col, {}),
  hover = hover.result.contents.value,
  hints = vim.tbl_map(function(each)
    local at = each.inlay_hint.position
    return { each.inlay_hint.label, vim.api.nvim_buf_get_text(0, at.line, 0, at.line, at.character, {})[1] }
  end, hints()),
}))
