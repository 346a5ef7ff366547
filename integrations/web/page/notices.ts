export function element<Type extends HTMLElement = HTMLElement>(selector: string): Type {
  const found = document.querySelector<Type>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** With no `share`, the bar only shows that something is going on. */
export function showProgress(task: string, share?: number): void {
  element('#progress').hidden = false;
  element('#progress span').textContent = task;
  if (share === undefined) element('progress').removeAttribute('value');
  else element<HTMLProgressElement>('progress').value = share;
}

export function hideProgress(): void {
  element('#progress').hidden = true;
}

/** It stays until it is clicked, or replaced. An empty one hides it. */
export function showMessage(text: string): void {
  const message = element('#message');
  message.textContent = text;
  message.hidden = !text;
  message.onclick = () => showMessage('');
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
