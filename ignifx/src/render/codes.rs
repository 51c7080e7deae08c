codes! {
    /// A screenshot was asked of an app that has drawn no frame and will draw none.
    NO_FRAME = 707;
    /// No window can be opened.
    NO_DISPLAY = 2700;
    /// No graphics adapter can draw the game.
    NO_ADAPTER = 2701;
    /// The graphics device refused a command, or was lost for good.
    GRAPHICS_FAILED = 2702;
    /// A screenshot could not be written.
    SCREENSHOT_NOT_SAVED = 2704;
    /// There is no enabled camera.
    NO_CAMERA = 2705;
}
