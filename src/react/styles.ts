// The build's entry for react.css. An application imports the built style sheet itself.
import './react.css'
