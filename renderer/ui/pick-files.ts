/** Opens the system's file picker. `onPicked` is not called if the person cancels. */
export function pickFiles(
  options: { accept: string; multiple?: boolean },
  onPicked: (files: File[]) => void,
): void {
  const picker = Object.assign(document.createElement('input'), { type: 'file', ...options });
  picker.addEventListener('change', () => picker.files?.length && onPicked([...picker.files]));
  picker.click();
}
