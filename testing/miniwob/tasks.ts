const listOf = (names: string): string[] => names.trim().split(/\s+/);

/**
 * A third of the tasks. Never tune a prompt on them, and report them separately. The variants of one task are on the same
 * side. Do not change these lists, because results would no longer be comparable.
 */
export const HELD_OUT_TASKS = listOf(`
  circle-center click-checkboxes click-checkboxes-large click-checkboxes-soft click-checkboxes-transfer
  click-collapsible click-collapsible-2 click-collapsible-2-nodelay click-collapsible-nodelay click-menu
  click-menu-2 click-option click-pie click-pie-nodelay click-scroll-list count-shape count-sides drag-items
  drag-items-grid drag-shapes drag-shapes-2 draw-circle enter-date enter-text enter-text-2
  enter-text-dynamic find-greatest find-midpoint form-sequence form-sequence-2 form-sequence-3
  generate-number guess-number login-user login-user-popup order-food phone-book scroll-text scroll-text-2
  simon-says simple-arithmetic terminal text-transform
`);

export const TUNING_TASKS = listOf(`
  ascending-numbers bisect-angle book-flight book-flight-nodelay button-delay buy-ticket chase-circle
  choose-date choose-date-easy choose-date-medium choose-date-nodelay choose-list click-button
  click-button-sequence click-color click-dialog click-dialog-2 click-link click-shades click-shape
  click-tab click-tab-2 click-tab-2-easy click-tab-2-hard click-tab-2-medium click-test click-test-2
  click-test-transfer click-widget copy-paste copy-paste-2 daily-calendar drag-box drag-circle drag-cube
  drag-single-shape drag-sort-numbers draw-line email-inbox email-inbox-delete email-inbox-forward
  email-inbox-forward-nl email-inbox-forward-nl-turk email-inbox-important email-inbox-nl-turk
  email-inbox-noscroll email-inbox-reply email-inbox-star-reply enter-password enter-time find-word
  focus-text focus-text-2 grid-coordinate highlight-text highlight-text-2 hot-cold hover-shape
  identify-shape moving-items multi-layouts multi-orderings navigate-tree number-checkboxes odd-or-even
  read-table read-table-2 resize-textarea right-angle search-engine sign-agreement simple-algebra
  social-media social-media-all social-media-some stock-market text-editor tic-tac-toe unicode-test
  use-autocomplete use-autocomplete-nodelay use-colorwheel use-colorwheel-2 use-slider use-slider-2
  use-spinner visual-addition
`);

export const ALL_TASKS = [...TUNING_TASKS, ...HELD_OUT_TASKS].sort();
