/** Runs in the browser, and drives each counterexample's step-through. It holds no data from the report. */
export const SCRIPT = `
for (const stepper of document.querySelectorAll('.stepper')) {
  const steps = [...stepper.querySelectorAll('.step')];
  const choices = [...stepper.querySelectorAll('[data-step]')];
  const [previous, next] = stepper.querySelectorAll('[data-move]');
  const sequence = stepper.querySelector('ol');
  const last = steps.length - 1;
  let current = last;

  const show = (index) => {
    current = Math.max(0, Math.min(last, index));
    steps.forEach((step, i) => step.classList.toggle('folded', i !== current));
    choices.forEach((choice, i) => choice.setAttribute('aria-current', i === current ? 'step' : 'false'));
    // A button that is really disabled loses the focus, and the keys would stop working.
    previous.setAttribute('aria-disabled', current === 0);
    next.setAttribute('aria-disabled', current === last);
    const { offsetTop, offsetHeight } = choices[current];
    sequence.scrollTop = Math.min(offsetTop, Math.max(sequence.scrollTop, offsetTop + offsetHeight - sequence.clientHeight));
  };

  choices.forEach((choice, i) => choice.addEventListener('click', () => show(i)));
  for (const button of [previous, next]) button.addEventListener('click', () => show(current + Number(button.dataset.move)));
  const onKey = (event) => {
    const ends = stepper.contains(event.target) ? { Home: 0, End: last } : {};
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, ...ends }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(target);
  };
  // With one counterexample on the page, the arrows need no click first.
  (document.querySelectorAll('.stepper').length === 1 ? document : stepper).addEventListener('keydown', onKey);
  stepper.classList.add('live');
  show(last);
}
`;
