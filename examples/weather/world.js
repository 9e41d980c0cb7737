// The agent's world: one working week of weather, and one calendar.

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];

/** For each day in turn: the high in °C, and the chance of rain in percent. */
export const WEATHER = {
  Lisbon: { high: [21, 23, 19, 18, 22], rain: [10, 5, 70, 80, 20] },
  Oslo: { high: [4, 2, -3, 1, 6], rain: [60, 30, 15, 75, 40] },
  Tokyo: { high: [14, 16, 17, 12, 13], rain: [25, 65, 35, 90, 10] },
  Nairobi: { high: [26, 27, 24, 28, 29], rain: [45, 85, 55, 5, 60] },
};

export const EVENTS = [
  { id: 1, day: "Monday", time: "09:30", title: "Stand-up" },
  { id: 2, day: "Monday", time: "14:00", title: "Budget review" },
  { id: 3, day: "Tuesday", time: "11:00", title: "Dentist" },
  { id: 4, day: "Thursday", time: "10:00", title: "Design review" },
  { id: 5, day: "Thursday", time: "18:30", title: "Choir" },
  { id: 6, day: "Friday", time: "12:30", title: "Team lunch" },
];
