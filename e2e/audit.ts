import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** Runs in the page. The controls that reach beyond the window, or beyond a parent that does not scroll. */
function clippedControls() {
  const clips = (parent, { left, right, top, bottom }) => {
    const [box, { overflowX, overflowY }] = [parent.getBoundingClientRect(), getComputedStyle(parent)];
    const isPane = parent.matches('.pane, .top-bar, body');
    const isWider = left < box.left - 1 || right > box.right + 1;
    const isTaller = top < box.top - 1 || bottom > box.bottom + 1;
    return (
      (isWider && (isPane || overflowX === 'hidden')) || (isTaller && (isPane || overflowY === 'hidden'))
    );
  };
  const isClipped = (control) => {
    for (let parent = control.parentElement; parent; parent = parent.parentElement) {
      const { overflowX, overflowY, position } = getComputedStyle(parent);
      if (clips(parent, control.getBoundingClientRect())) return true;
      if (position === 'fixed') return clips(document.body, parent.getBoundingClientRect());
      if (!parent.matches('[data-panel] > *') && [overflowX, overflowY].includes('auto')) return false;
    }
    return false;
  };
  return [...document.querySelectorAll('button, input, select, textarea')]
    .filter((control) => control.checkVisibility() && isClipped(control))
    .map((control) => control.ariaLabel ?? control.textContent);
}

/** Makes the window as small as it may be. `audit` adds the serious axe findings and clipped controls of a view to `faults`. */
export async function auditorOf(app, page) {
  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].setContentSize(1000, 640),
  );
  const faults = [];
  let axeSource;
  page.on('load', () => (axeSource = undefined));
  const audit = async (place, ready) => {
    await expect(ready.first()).toBeVisible();
    faults.push(...(await page.evaluate(clippedControls)).map((name) => `${place}: ${name} is clipped`));
    for (const theme of ['dark', 'light']) {
      await page.evaluate((name) => (document.documentElement.dataset.theme = name), theme);
      // Electron cannot open the blank page that axe otherwise finishes in.
      const { violations } = await new AxeBuilder({ page, axeSource })
        .options({ resultTypes: ['violations'] })
        .setLegacyMode()
        .analyze();
      // It stays in the page, and takes longer to load than to run.
      axeSource = ';';
      for (const { id, impact, nodes } of violations)
        if (impact === 'serious' || impact === 'critical')
          faults.push(...nodes.map(({ target }) => `${place}, ${theme}: ${id} at ${target}`));
    }
  };
  return { audit, faults };
}
