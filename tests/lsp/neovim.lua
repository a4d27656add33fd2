-- Edits a shader in Neovim with the server attached, and prints what Neovim then knows, a line for each question.

local client = vim.lsp.start_client({ name = 'hlslc', cmd = { os.getenv('HLSLC'), 'lsp' }, root_dir = vim.fn.getcwd() })
vim.cmd('edit a.hlsl')
vim.lsp.buf_attach_client(0, client)

local function say(text)
  io.stdout:write(text:gsub('\n', ' ') .. '\n')
end

local function wait_for_errors(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), 'no diagnostics came')
end

local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000)[client].result
end

wait_for_errors(1)
local found = vim.diagnostic.get(0)[1]
say(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1])

vim.api.nvim_buf_set_lines(0, 2, 3, true, { '  return sky.mips[1][uint2(at.xy)];' })
wait_for_errors(0)
say(ask('hover', 3, 14).contents.value)

vim.lsp.util.jump_to_location(ask('definition', 3, 10)[1], 'utf-16')
say(vim.fn.expand('%:t') .. ' ' .. vim.fn.expand('<cword>'))
vim.cmd('qall!')
