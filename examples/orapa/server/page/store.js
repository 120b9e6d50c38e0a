// What outlasts a reload. Local storage holds every seat that this browser has, and each tab knows which is its own.

const read = (key) => JSON.parse(localStorage.getItem(key));

export const store = {
  get token() { return sessionStorage.getItem("orapa.token"); },
  get lastToken() { return localStorage.getItem("orapa.token"); },
  get pseudo() { return localStorage.getItem("orapa.pseudo") ?? ""; },
  set pseudo(name) { localStorage.setItem("orapa.pseudo", name); },

  sit(token) {
    sessionStorage.setItem("orapa.token", token);
    localStorage.setItem("orapa.token", token);
  },

  // The seat's code, the pieces being edited, and the ending, none of which the server sends twice.
  get notes() { return read(`orapa.seat.${this.token}`) ?? {}; },
  note(changes) { localStorage.setItem(`orapa.seat.${this.token}`, JSON.stringify({ ...this.notes, ...changes })); },

  stand({ forGood }) {
    if (forGood) {
      localStorage.removeItem(`orapa.seat.${this.token}`);
      if (this.lastToken === this.token) localStorage.removeItem("orapa.token");
    }
    sessionStorage.removeItem("orapa.token");
  },
};
