// Counts down the seconds that the server says are left. The server's clock decides.
"use strict";

for (const clock of document.querySelectorAll("[data-seconds]")) {
  const end = Date.now() + 1000 * clock.dataset.seconds;
  let warned = false;
  const tick = () => {
    const left = Math.ceil((end - Date.now()) / 1000);
    if (left < -1) {
      clearInterval(ticking);
      location.reload();
    }
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.textContent = left > 0 ? forms.phrase("time-left", { time }) : forms.phrase("time-up");
    if (left <= 60 && !warned) {
      warned = true;
      document.getElementById("announcer")?.replaceChildren(forms.phrase("last-minute"));
    }
  };
  const ticking = setInterval(tick, 1000);
  tick();
}
