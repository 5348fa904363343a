#include "io/draw/gif.hpp"

#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <stdexcept>
#include <vector>

namespace mulbul::draw {
namespace {

constexpr GifPixelType kUnchanged = 0;  // the transparent index
constexpr std::size_t kMostColours = 256;

int append(GifFileType* file, const GifByteType* bytes, int count) noexcept {
  try {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
  } catch (const std::bad_alloc&) {
    return 0;  // it must not unwind through C
  }
}

/// Adds the colour if it is new.
GifPixelType index_in(std::vector<GifColorType>& palette, Colour colour) {
  const auto found = std::find_if(palette.begin() + 1, palette.end(), [&](GifColorType known) {
    return Colour{known.Red, known.Green, known.Blue} == colour;
  });
  const auto index = static_cast<std::size_t>(found - palette.begin());
  if (index == kMostColours) throw std::logic_error("a GIF's frame has too many colours");
  if (found == palette.end()) palette.push_back({colour.red, colour.green, colour.blue});
  return static_cast<GifPixelType>(index);
}

}  // namespace

void Gif::Close::operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }

Gif::Gif(int width, int height) : file_(EGifOpen(&bytes_, append, nullptr)) {
  if (!file_) throw std::bad_alloc();
  EGifSetGifVersion(file_.get(), true);
  check(EGifPutScreenDesc(file_.get(), width, height, 8, 0, nullptr));
  constexpr std::string_view kLooping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(file_.get(), kLooping.size(), kLooping.data()));
  check(EGifPutExtensionBlock(file_.get(), kForEver.size(), kForEver.data()));
  check(EGifPutExtensionTrailer(file_.get()));
}

void Gif::add(Canvas frame, std::chrono::milliseconds shown) {
  const std::span<const Colour> colours = frame.pixels();
  std::vector<GifColorType> palette(1);
  std::vector<GifPixelType> pixels(colours.size(), kUnchanged);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (!before_ || before_->pixels()[i] != colours[i]) pixels[i] = index_in(palette, colours[i]);
  }
  palette.resize(std::bit_ceil(std::max<std::size_t>(palette.size(), 2)));
  const auto size = static_cast<int>(palette.size());
  const ColorMapObject map{size, GifBitSize(size), false, palette.data()};

  const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                     .UserInputFlag = false,
                                     .DelayTime = static_cast<int>(shown.count() / 10),
                                     .TransparentColor = kUnchanged};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  check(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
  check(EGifPutImageDesc(file_.get(), 0, 0, frame.width(), frame.height(), false, &map));
  check(EGifPutLine(file_.get(), pixels.data(), static_cast<int>(pixels.size())));
  before_ = std::move(frame);
}

std::string Gif::finish() && {
  bytes_.reserve(bytes_.size() + 1);  // giflib does not report failing to write its last byte
  file_.reset();
  return std::move(bytes_);
}

void Gif::check(int status) const {
  if (status == GIF_OK) return;
  throw std::runtime_error(fmt::format("cannot encode the GIF: {}", GifErrorString(file_->Error)));
}

}  // namespace mulbul::draw
