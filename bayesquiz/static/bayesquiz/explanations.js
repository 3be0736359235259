// Marking explanations by keyboard: type the points, then Enter. A phone's keyboard would hide the answer.
"use strict";

if (matchMedia("(pointer: fine)").matches) {
  const points = document.getElementById("points");
  points?.focus({ preventScroll: true });
  points?.select();
}
