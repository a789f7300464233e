-- Completes a tag and renames one in headless Neovim, as a person would. `.ci/checks/neovim.sh` makes the game.

-- Neovim takes keys only in its main loop, so the steps run in a coroutine that yields to it.
local function await(what, is_done)
  local steps, deadline = coroutine.running(), vim.uv.now() + 60000
  while not is_done() do
    assert(vim.uv.now() < deadline, 'waited in vain for ' .. what)
    vim.defer_fn(function() coroutine.resume(steps) end, 20)
    coroutine.yield()
  end
end

local function line_has(text)
  return vim.api.nvim_get_current_line():find(text, 1, true) ~= nil
end

local function steps()
  vim.cmd.edit('src/main.rs')
  await('the server', function() return vim.bo.omnifunc == 'v:lua.vim.lsp.omnifunc' end)

  vim.o.completeopt = 'menuone,noinsert'
  assert(vim.fn.search('"fir\\zs"') > 0)
  vim.api.nvim_input('i<C-x><C-o>')
  await('the list', function() return vim.fn.pumvisible() == 1 end)
  vim.api.nvim_input('<C-y><Esc>')
  await('the completion', function() return vim.fn.mode() == 'n' and line_has('tag!("Status.OnFire")') end)

  vim.lsp.buf.rename('Status.Burning')
  await('the rename', function() return line_has('tag!("Status.Burning")') end)
  vim.cmd.wall()
end

coroutine.wrap(function()
  local passed, why = pcall(steps)
  io.stderr:write('\n', passed and 'Neovim completed a tag and renamed it.' or why, '\n')
  vim.cmd(passed and 'qall' or 'cquit')
end)()
