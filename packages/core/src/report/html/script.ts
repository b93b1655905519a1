/** The page's only script: filters, the theme, and larger screenshots. */
export const SCRIPT = `
const search = document.getElementById('search');
const filters = [...document.querySelectorAll('nav button')];
const tests = [...document.querySelectorAll('.test')];
function filter() {
  const wanted = filters.filter((button) => button.ariaPressed === 'true').map((button) => button.dataset.standing);
  const words = search.value.toLowerCase();
  for (const test of tests) {
    const fits = wanted.length === 0 || wanted.includes(test.dataset.standing);
    test.hidden = !fits || !test.textContent.toLowerCase().includes(words);
  }
  document.getElementById('none').hidden = tests.some((test) => !test.hidden);
}
search.addEventListener('input', filter);
document.addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (filters.includes(button)) {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    filter();
  } else if (button?.id === 'theme') {
    const { style } = document.documentElement;
    const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    style.colorScheme = dark ? 'light' : 'dark';
  } else button?.classList.toggle('large');
});
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search) return;
  event.preventDefault();
  search.focus();
});
`;
